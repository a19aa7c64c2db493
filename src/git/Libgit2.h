#pragma once

#include "culprit/support/Error.h"

#include <git2.h>

#include <memory>
#include <string>

namespace culprit {

template <typename Object> using Owned = std::unique_ptr<Object, void (*)(Object *)>;

inline void checkGit(int status, const std::string &what) {
  if (status >= 0)
    return;
  const git_error *error = git_error_last();
  throw Error("cannot " + what + ": " + (error != nullptr ? error->message : "unknown error") +
              "; check the repository with 'git fsck'");
}

inline git_oid toOid(const std::string &id) {
  git_oid oid = {};
  checkGit(git_oid_fromstr(&oid, id.c_str()), "read the object id '" + id + "'");
  return oid;
}

inline std::string toHex(const git_oid *oid) { return git_oid_tostr_s(oid); }

/// Calls one of libgit2's `git_*_lookup` functions.
template <typename Object>
Owned<Object> lookUp(int (*find)(Object **, git_repository *, const git_oid *),
                     void (*release)(Object *), git_repository *store, const std::string &id) {
  const git_oid oid = toOid(id);
  Object *object = nullptr;
  checkGit(find(&object, store, &oid), "read object " + id);
  return {object, release};
}

} // namespace culprit
