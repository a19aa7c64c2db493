#include "culprit/model/Failure.h"

#include <algorithm>

namespace culprit {

std::string Failure::title() const {
  for (const std::string *name : {&test, &target, &file, &message})
    if (!name->empty())
      return *name;
  return "an unnamed failure";
}

std::vector<std::vector<size_t>> groupByCause(const std::vector<Signature> &signatures) {
  std::vector<std::vector<size_t>> groups;
  // Comparing every pair is too slow for thousands of failures.
  std::map<std::string, std::vector<size_t>> groupsWithValue;
  for (size_t index = 0; index < signatures.size(); ++index) {
    const std::vector<std::string> values = signatures[index].lookupKeys();
    size_t chosen = groups.size();
    for (const std::string &value : values)
      for (const size_t group : groupsWithValue[value])
        if (group < chosen && signatures[groups[group].front()].sharesCauseWith(signatures[index]))
          chosen = group;
    if (chosen == groups.size()) {
      groups.emplace_back();
      for (const std::string &value : values)
        groupsWithValue[value].push_back(chosen);
    }
    groups[chosen].push_back(index);
  }
  return groups;
}

} // namespace culprit
