#pragma once

// The tokens that their issuers have given a prefix. The rows were checked against the rules of gitleaks,
// and against other scanners for GOCSPX-, ya29., whsec_ and dckr_. A body may be longer than is said here,
// since issuers lengthen their tokens.

#include <array>
#include <string_view>

namespace shell_registry {

struct TokenFormat {
  enum class Letters { any, capitals, hexadecimal };
  /// A prefix that also occurs inside words, as `sk-` does in "task-", counts only at the start of a word.
  enum class Place { anywhere, word_start };

  std::string_view name;
  /// Separated by spaces.
  std::string_view prefixes;
  /// The least length of the body, which follows the prefix and is made of digits, `letters` and
  /// `punctuation`.
  std::size_t min_length;
  std::string_view punctuation = "";
  Place place = Place::word_start;
  Letters letters = Letters::any;
  /// Must come somewhere in the body.
  std::string_view infix = "";
};

inline constexpr auto token_formats = [] {
  using enum TokenFormat::Letters;
  using enum TokenFormat::Place;
  return std::to_array<TokenFormat>({
      {"1Password secret key", "A3-", 36, "-", word_start, capitals},
      {"1Password token", "ops_eyJ", 100, "+/=_-", anywhere},
      {"age key", "AGE-SECRET-KEY-1", 58, "", anywhere},
      {"Alibaba access key", "LTAI", 20},
      {"API key", "sk-", 20, "_-"},
      {"Artifactory key", "AKCp", 69},
      {"Atlassian token", "ATATT3", 150, "_-="},
      {"AWS access key", "AKIA ASIA ABIA ACCA", 16, "", word_start, capitals},
      {"Bedrock key", "ABSK", 109, "+/="},
      {"Bedrock key", "bedrock-api-key-", 28, "+/=", anywhere},
      {"Brevo key", "xkeysib-", 64, "-", anywhere},
      {"Databricks token", "dapi", 32, "", word_start, hexadecimal},
      {"DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", 64, "", anywhere},
      {"Docker token", "dckr_pat_ dckr_oat_", 27, "_-", anywhere},
      {"Doppler token", "dp.pt.", 43},
      {"Dynatrace token", "dt0c01.", 89, "."},
      {"Fly.io token", "fo1_", 43, "_-"},
      {"Fly.io token", "fm1a_ fm1r_ fm2_", 100, "+/="},
      {"GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", 36, "", anywhere},
      {"GitHub token", "github_pat_", 36, "_", anywhere},
      {"GitLab token", "glpat- glrt-", 20, "_-.", anywhere},
      {"GitLab token", "glagent- glcbt- gldt- glffct- glft- glimt- gloas- glptt- glsoat- GR1348941", 20,
       "_-"},
      {"Google access token", "ya29.", 30, "_-."},
      {"Google API key", "AIza", 35, "_-"},
      {"Google client secret", "GOCSPX-", 28, "_-", anywhere},
      {"Grafana token", "glc_", 32, "+/="},
      {"Grafana token", "glsa_", 41, "_"},
      {"Heroku key", "HRKU-", 36, "_-"},
      {"Hugging Face token", "hf_ api_org_", 34},
      {"JSON Web Token", "eyJ", 30, "_-.", word_start, any, ".ey"},
      {"Linear key", "lin_api_", 40},
      {"Notion token", "ntn_", 46},
      {"npm token", "npm_", 36},
      {"OpenShift token", "sha256~", 43, "_-"},
      {"Perplexity key", "pplx-", 48},
      {"PlanetScale token", "pscale_tkn_ pscale_oauth_ pscale_pw_", 32, "_-=."},
      {"Postman key", "PMAK-", 59, "-"},
      {"Pulumi token", "pul-", 40, "", word_start, hexadecimal},
      {"PyPI token", "pypi-AgE", 50, "_-", anywhere},
      {"RubyGems key", "rubygems_", 48, "", word_start, hexadecimal},
      {"SendGrid key", "SG.", 66, "_-=.", word_start, any, "."},
      {"Sentry token", "sntrys_ sntryu_", 64, "+/=_", anywhere},
      {"Shopify token", "shpat_ shpca_ shppa_ shpss_", 32, "", anywhere},
      {"Slack token", "xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xoxe.xoxb- xoxe.xoxp- xapp-1-", 10, "-",
       anywhere},
      {"Slack webhook", "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/", 40,
       "/"},
      {"Sourcegraph token", "sgp_", 40, "_"},
      {"Square token", "sq0atp- sq0csp-", 22, "_-", anywhere},
      {"Stripe key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", 16, "", anywhere},
      {"Vault token", "hvs. hvb.", 24, "_-"},
      {"webhook secret", "whsec_", 24, "+/=", anywhere},
  });
}();

}  // namespace shell_registry
