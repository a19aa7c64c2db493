#pragma once

#include "build/Recipe.h"

namespace culprit {

/// Gives the recipe those of the bot's cache files that the tree has, and puts what they plainly
/// set among the bot's settings, so that culprit knows what gets built.
void readCacheFiles(const Tree &tree, const Rules &rules, BotConfiguration &bot, Recipe &recipe);

} // namespace culprit
