"""A C project, in one of whose files a function has a mask that a compiler may get wrong."""
GUILTY = "part03.c"


def write_project(folder, files, guilty_body="return x ^ 0x5a5a;", expected=0x5a5a ^ 7):
    """`make` or CMake builds the program `check`, which exits with 0 if all is well."""
    folder.mkdir(parents=True)
    names = [f"part{number:02}" for number in range(1, files)]
    for number, name in enumerate(names, 1):
        (folder / f"{name}.c").write_text(f"int {name}(int x) {{ return x * {number} + 1; }}\n")
    (folder / GUILTY).write_text(
        "int part03(int x) { return x * 3 + 1; }\n"
        f"int scramble(int x) {{ {guilty_body} }}\n"
        "int sum(const int *a, int n) { int s = 0; while (n--) s += *a++; return s; }\n")
    (folder / "main.c").write_text(
        "".join(f"int {name}(int);\n" for name in [*names, "scramble"]) +
        "int main(void) {\n" +
        "".join(f"  if ({name}(2) != {2 * number + 1}) return 2;\n"
                for number, name in enumerate(names, 1)) +
        f"  return scramble(7) != {expected};\n}}\n")
    (folder / "Makefile").write_text(
        "CFLAGS = -O2 -MMD\nall: check\ncheck: $(patsubst %.c,%.o,$(wildcard *.c))\n"
        "\t$(CC) $^ -o $@\nclean:\n\trm -f *.o *.d check\n")
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(check C)\nfile(GLOB sources *.c)\n"
        "add_executable(check ${sources})\ntarget_compile_options(check PRIVATE -O2)\n")
    return folder


def sources_of(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.glob("*.c")}
