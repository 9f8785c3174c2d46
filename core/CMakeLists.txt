pitlab_library(core)
target_link_libraries(pitlab_core PRIVATE spdlog::spdlog hwy::hwy Threads::Threads)

# Highway compiles these once for each instruction set, and picks one at run time.
set_source_files_properties(isa.cpp jimafesosh/lanes.cpp choko/lanes.cpp kalah/lanes.cpp
  PROPERTIES ${PITLAB_GENERIC_SOURCE})
