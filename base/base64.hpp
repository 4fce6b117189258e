#pragma once

#include <string>
#include <string_view>

namespace base {

std::string base64_encoded(std::string_view bytes);
/// Adds what `text` stands for to `bytes`. False unless all of it is base64.
bool append_base64_decoded(std::string_view text, std::string& bytes);

}  // namespace base
