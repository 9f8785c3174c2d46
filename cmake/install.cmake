include(CMakePackageConfigHelpers)

install(TARGETS pitlab)
install(TARGETS pitlab_core pitlab_agents pitlab_experiments EXPORT pitlab)
install(DIRECTORY python/_pitlab_plot DESTINATION ${CMAKE_INSTALL_DATADIR}/pitlab
  FILES_MATCHING PATTERN "*.py" PATTERN "*.css" PATTERN "__pycache__" EXCLUDE)
install(FILES python/_pitlab_run.py DESTINATION ${CMAKE_INSTALL_DATADIR}/pitlab)
install(DIRECTORY data/choko DESTINATION ${CMAKE_INSTALL_DATADIR}/pitlab FILES_MATCHING PATTERN "*.csv")

# Agents are compiled for a user's game, so the public headers need those that they include.
set(headers core/game core/grid core/diagram core/playout core/any_game core/options core/rng core/errors agents/agent
  agents/endgames agents/evaluator agents/registry agents/resource agents/search_rules agents/solver
  agents/stock experiments/command_line)
set(installed "")
while(headers)
  list(POP_FRONT headers header)
  if(header IN_LIST installed)
    continue()
  endif()
  list(APPEND installed ${header})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header}.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/pitlab/${folder})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header}.hpp)
  file(STRINGS ${header}.hpp included REGEX "^#include <pitlab/")
  list(TRANSFORM included REPLACE ".*<pitlab/(.*)\\.hpp>.*" "\\1")
  list(APPEND headers ${included})
endwhile()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pitlab)
configure_package_config_file(cmake/pitlab-config.cmake.in pitlab-config.cmake
  INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(pitlab-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT pitlab NAMESPACE pitlab:: FILE pitlab-targets.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/pitlab-config.cmake
  ${PROJECT_BINARY_DIR}/pitlab-config-version.cmake DESTINATION ${package_folder})
