pitlab_library(agents)
target_link_libraries(pitlab_agents PUBLIC pitlab_core PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
# The searches are large enough to make GCC stop inlining the rules.
target_compile_options(pitlab_agents PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=400>)
