#include "guides/runner/format/guide.hpp"

#include <set>

#include <re2/re2.h>

#include "base/strings.hpp"
#include "guides/runner/format/input_files.hpp"
#include "guides/runner/format/labels.hpp"
#include "guides/runner/format/markdown.hpp"
#include "guides/runner/format/placeholders.hpp"
#include "guides/runner/format/step.hpp"

namespace guide {
namespace {

constexpr size_t max_table_rows = 1000;

class GuideReader {
 public:
  explicit GuideReader(const std::filesystem::path& file) {
    common_.file = file;
    common_.guide = file.stem();
  }

  std::vector<Scenario> read() {
    const auto blocks = markdown::parse(read_lines(common_.file));
    if (const auto file = common_.assets() / ".env.test"; std::filesystem::exists(file))
      common_.environment = read_environment(file);
    try {
      for (const auto& block : blocks) {
        line_ = block.line;
        std::visit([this](const auto& content) { take(content); }, block.content);
      }
      end_scenario();
    } catch (const Mistake& mistake) {
      throw Malformed(common_.file, line_, mistake.what());
    }
    if (feature_line_ && scenarios_.empty())
      throw Malformed(common_.file, feature_line_, "the guide has no '### Scenario 1: TITLE' heading");
    return std::move(scenarios_);
  }

 private:
  void take(const markdown::Prose& prose) {
    static const RE2 broken_fence(R"((?i)[\s\pZ]*[`~'´‘’｀]+[\s\pZ]*json[\s\pZ]*call[\s\pZ]*)");
    if (RE2::FullMatch(prose.text, broken_fence))
      throw Mistake("to run this block, open it with ```json call");
    auto label = find_label(prose.text);
    // A **Note:** or a **Step 2:** belongs to the task that it is in.
    if (label && label->label == Label::other && section_ && section_->label == Label::task) label.reset();
    if (label)
      begin_section(std::move(*label));
    else if (section_)
      section_->lines.push_back(prose.text);
  }

  void take(const markdown::Heading& heading) {
    static const RE2 numbered(R"((?i)[*_]*scenario\s+(\d+(?:\.\d+)*)\.?[*_]*(?:\s*[:–—-]|\s|$)[*_]*\s*(.*))");
    static const RE2 unnumbered(R"((?i)^[*_]*scenario(\b|\d))");
    static const RE2 feature(R"((?i)^feature\s+behaviou?r)");
    end_section();
    if (std::string id, title; RE2::FullMatch(heading.text, numbered, &id, &title))
      return begin_scenario(heading.level, id, title);
    if (heading.level == 3 && RE2::PartialMatch(heading.text, unnumbered))
      throw Mistake("a scenario's heading needs a dotted number, as in 'Scenario 1.2: TITLE'");
    if (RE2::PartialMatch(heading.text, feature)) feature_line_ = line_;
    if (heading.level <= level_) return end_scenario();
    const bool has_colon = heading.text.find(':') != std::string::npos;
    if (auto label = find_label("**" + heading.text + (has_colon ? "" : ":")); label && current_)
      begin_section(std::move(*label));
  }

  void take(const markdown::Verbatim& block) {
    static const RE2 call_info(R"((?i)(json[\s_:-]*)?call)");
    static const RE2 near_miss(R"((?i)json[\s_:,.-]+\w+|[^=]*(\bcall?s?\b|[^ -~]).*|json.?cal\w*)");
    static const RE2 quoting_fence("````|~~~");
    static const RE2 call_fence(R"((?im)^\s*```\s*json\s+call\s*$)");
    static const RE2 names_tool(R"("tool"\s*:)");
    if (RE2::FullMatch(block.info, call_info)) return take_call(block.content);

    if (RE2::PartialMatch(block.content, call_fence) && !RE2::PartialMatch(block.opening, quoting_fence))
      throw Mistake("this block swallows a call: close it, or remove the indentation");
    if (RE2::PartialMatch(block.content, names_tool)) {
      if (RE2::FullMatch(block.info, near_miss)) throw Mistake("write 'json call', not '" + block.info + "'");
      unmarked_call_line_ = line_;
    }
    if (section_ && section_->label == Label::task)
      section_->lines.push_back("```\n" + block.content + "```");
  }

  void take(const markdown::Table& table) {
    if (!current_ || !section_ || section_->label != Label::examples) return;
    if (table.rows.size() < 2 || table.rows.size() > max_table_rows + 1)
      throw Mistake("an Examples table needs from 1 to " + std::to_string(max_table_rows) + " rows");
    if (!table_.rows.empty()) throw Mistake("a scenario can have only one Examples table");
    table_ = table;
    section_.reset();
  }

  void take_call(const std::string& content) {
    end_section();
    if (!current_) throw Mistake("this call is under no '### Scenario 1: TITLE' heading");
    current_->calls.push_back({line_, parse_call(content, common_.file, line_ + 1)});
  }

  void begin_section(Section section) {
    end_section();
    section_ = std::move(section);
    section_line_ = line_;
  }

  void end_section() {
    if (!section_) return;
    const int line = std::exchange(line_, section_line_);
    // Labels above the first scenario hold for all of them.
    if (current_ || scenarios_.empty()) apply_section(*section_, current_ ? *current_ : common_);
    if (current_) labelled_lines_.emplace(section_->label, section_line_);
    section_.reset();
    line_ = line;
  }

  void begin_scenario(int level, const std::string& id, const std::string& title) {
    end_scenario();
    if (!ids_.insert(id).second) throw Mistake("there is already a scenario " + id);
    level_ = level;
    current_ = common_;
    current_->line = line_;
    current_->id = id;
    current_->title = title;
    unmarked_call_line_ = 0;
  }

  void end_scenario() {
    end_section();
    if (!current_) return;
    if (current_->calls.empty() && unmarked_call_line_)
      throw Malformed(common_.file, unmarked_call_line_, "to run this block, open it with ```json call");
    if (current_->calls.empty() && current_->task.empty() && current_->criteria.empty() &&
        current_->expected_behavior.empty())
      throw Malformed(common_.file, current_->line,
                      "the scenario has no call block, and no task for a model");

    if (table_.rows.empty()) add(*current_);
    for (size_t row = 1; row < table_.rows.size(); ++row) {
      current_->row = static_cast<int>(row);
      for (size_t column = 0; column < table_.rows[0].size(); ++column)
        current_->cells[base::lower_case(table_.rows[0][column])] = table_.rows[row][column];
      add(*current_);
    }
    current_.reset();
    table_ = {};
    labelled_lines_.clear();
    level_ = 0;
  }

  /// Resolves every text once, so that a mistake shows before anything runs.
  void add(Scenario scenario) {
    const int line = line_;
    const Placeholders placeholders(scenario, "/workspace", "/home");
    const auto resolve = [&](Label label, const std::vector<std::string>& texts) {
      line_ = labelled_lines_.contains(label) ? labelled_lines_[label] : scenario.line;
      for (const auto& text : texts) std::ignore = placeholders.fill(text);
    };
    resolve(Label::server, scenario.server_options);
    resolve(Label::task, {scenario.task});
    resolve(Label::expected_behavior, {scenario.expected_behavior});
    resolve(Label::criteria, scenario.criteria);
    for (const auto& [name, value] : scenario.environment) resolve(Label::other, {value});

    bool checks_something = scenario.calls.empty();
    for (const auto& call : scenario.calls) {
      line_ = call.line;
      const Step step = make_step(call.json, placeholders);
      checks_something |= !step.restart;
      if (step.approve && !labelled_lines_.contains(Label::approvals))
        scenario.approvals.push_back(*step.approve);
    }
    if (!checks_something) throw Mistake("the scenario only restarts the server, and checks nothing");
    scenarios_.push_back(std::move(scenario));
    line_ = line;
  }

  Scenario common_;
  std::vector<Scenario> scenarios_;
  std::set<std::string> ids_;
  /// The line to report if a Mistake is thrown now.
  int line_ = 1;
  int feature_line_ = 0;

  std::optional<Scenario> current_;
  int level_ = 0, unmarked_call_line_ = 0;
  markdown::Table table_;
  std::map<Label, int> labelled_lines_;

  std::optional<Section> section_;
  int section_line_ = 0;
};

}  // namespace

std::vector<Scenario> read_guide(const std::filesystem::path& file) {
  return GuideReader(file).read();
}

}  // namespace guide
