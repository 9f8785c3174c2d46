pitlab_library(core)
target_link_libraries(pitlab_core PRIVATE ${PITLAB_SPDLOG} hwy::hwy Threads::Threads)
target_include_directories(pitlab_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

# Highway compiles these once for each instruction set, and picks one at run time.
set_source_files_properties(isa.cpp jimafesosh/lanes.cpp choko/lanes.cpp kalah/lanes.cpp
  PROPERTIES ${PITLAB_GENERIC_SOURCE})
