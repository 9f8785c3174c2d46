#include <pitlab/experiments/command_line.hpp>

int main(int argc, char** argv) {
  return pitlab::run_command_line(pitlab::stock_registry(), argc, argv);
}
