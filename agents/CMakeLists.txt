pitlab_library(agents)
target_link_libraries(pitlab_agents PUBLIC pitlab_core PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> OpenMP::OpenMP_CXX)
# Every search is compiled in this one file, whose size would make GCC stop inlining the rules.
set_source_files_properties(stock.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=400>")
