# Build these with: cmake --build build --target benchmarks
add_executable(yardstick EXCLUDE_FROM_ALL yardstick.cpp)
target_compile_features(yardstick PRIVATE cxx_std_20)
target_compile_options(yardstick PRIVATE -O3 -march=native)

foreach(name solver statistics tuning)
  add_executable(${name}_benchmark EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(${name}_benchmark PRIVATE pitlab::experiments fmt::fmt Eigen3::Eigen)
endforeach()

add_custom_target(benchmarks DEPENDS pitlab yardstick solver_benchmark statistics_benchmark tuning_benchmark)
