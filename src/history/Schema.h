#pragma once

#include <SQLiteCpp/Database.h>

namespace culprit {

/// Brings a history's tables up to this release's version. Throws Error, and changes nothing, for
/// another program's database or a later release's.
void migrate(SQLite::Database &database);

} // namespace culprit
