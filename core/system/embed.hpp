// Internal. Makes a file of data/ part of the program, so that no install can be without it.
#pragma once

#include <string_view>

// Use this at file scope. It defines the function `name()`, which returns the file's bytes.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define PITLAB_EMBED(name, file)                                                        \
  asm(".pushsection .rodata\n.hidden " #name "_begin, " #name "_end\n.globl " #name     \
      "_begin, " #name "_end\n" #name "_begin:\n.incbin \"" PITLAB_DATA_FOLDER "/" file \
      "\"\n" #name "_end:\n.popsection");                                               \
  extern "C" const char name##_begin[], name##_end[];                                   \
  static std::string_view name() { return {name##_begin, name##_end}; }
// NOLINTEND(bugprone-macro-parentheses)
