pitlab_library(experiments)
target_link_libraries(pitlab_experiments PUBLIC pitlab_agents PRIVATE
  $<BUILD_INTERFACE:Eigen3::Eigen> SQLite::SQLite3 Threads::Threads
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:CLI11::CLI11>)
if(ICONV_LIBRARY)
  target_link_libraries(pitlab_experiments PRIVATE ${ICONV_LIBRARY})
endif()
target_include_directories(pitlab_experiments SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
target_compile_definitions(pitlab_experiments PRIVATE
  PITLAB_INSTALLED_DATA="${CMAKE_INSTALL_FULL_DATADIR}/pitlab")

include(../cmake/page.cmake)
target_include_directories(pitlab_experiments PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pitlab_experiments PRIVATE ${PITLAB_HTTPLIB_LINK_LIBRARIES})
target_include_directories(pitlab_experiments SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})

# The code that runs for every game or does arithmetic is kept clear of nlohmann/json. The rest
# spends little time running, so it is optimised less.
set(per_game "^(runner|store|statistics|report/measures|report/results)/|/(csv|replay_buffer|parameter|surface|surface_terms|effects|model_tuner)\\.cpp$")
pitlab_unit(runs ${per_game} $<$<CONFIG:Release>:-O2>)
pitlab_unit(experiments ".*" $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitize>:-O0>
  ${PITLAB_FUZZED} ${PITLAB_HTTPLIB_CFLAGS_OTHER})

if(PITLAB_MPI AND MPI_CXX_FOUND)
  message(STATUS "Building with MPI")
  target_compile_definitions(pitlab_experiments PRIVATE PITLAB_WITH_MPI)
  target_link_libraries(pitlab_experiments PRIVATE MPI::MPI_CXX)
endif()

add_executable(pitlab cli/main.cpp)
target_link_libraries(pitlab PRIVATE pitlab::experiments)

# `pitlab plot` looks for its Python package here.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/pitlab)
foreach(name _pitlab_plot _pitlab_run.py)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/${name} ${PROJECT_BINARY_DIR}/share/pitlab/${name} SYMBOLIC)
endforeach()
