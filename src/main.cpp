#include "culprit/cli/Main.h"

int main(int argc, char **argv) { return culprit::runCommandLine({argv + 1, argv + argc}); }
