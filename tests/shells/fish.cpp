#include "tests/shells/table.hpp"
