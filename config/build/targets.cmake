# Functions that make this project's targets.

# The files that match the patterns under the current folder, less those named for the other platform.
function(shim_glob result)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  if(WIN32)
    list(FILTER files EXCLUDE REGEX "_(posix|linux)(_test|_bench)?\\.cpp$")
  else()
    list(FILTER files EXCLUDE REGEX "_windows(_test|_bench)?\\.cpp$")
  endif()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Adds sources to a target as one translation unit, unity/<target>.cpp. CMake's own unity files hold absolute paths,
# which would keep a compiler cache from serving a second checkout.
function(shim_sources target)
  target_link_libraries(${target} PRIVATE shim_options)
  if(NOT NVCC_SHIM_UNITY)
    target_sources(${target} PRIVATE ${ARGN})
    return()
  endif()
  set(includes "")
  foreach(source IN LISTS ARGN)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(APPEND includes "#include \"${source}\"\n")
  endforeach()
  set(unity ${PROJECT_BINARY_DIR}/unity/${target}.cpp)
  file(CONFIGURE OUTPUT ${unity} CONTENT "${includes}")
  target_sources(${target} PRIVATE ${unity})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
endfunction()

if(WIN32)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/program.manifest generated/program.manifest COPYONLY)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/program.rc.in generated/program.rc @ONLY)
  add_library(shim_resources OBJECT ${PROJECT_BINARY_DIR}/generated/program.rc)
  target_include_directories(shim_resources PRIVATE ${PROJECT_BINARY_DIR}/generated)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_sources(shim_resources PRIVATE ${CMAKE_CURRENT_LIST_DIR}/utf8_paths.cpp)
    target_link_options(shim_resources INTERFACE -Wl,--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
  endif()
endif()

# An executable at the top of the build folder. On Windows its manifest makes narrow strings UTF-8.
function(shim_executable target)
  add_executable(${target})
  shim_sources(${target} ${ARGN})
  # The generator expression keeps Visual Studio from adding a folder for the configuration.
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
  if(WIN32)
    target_link_libraries(${target} PRIVATE shim_resources)
  endif()
  if(MSVC)
    target_link_options(${target} PRIVATE /MANIFEST:NO)
  endif()
endfunction()

# Makes an executable one small file that runs on any machine of its platform, and starts in a millisecond.
function(shim_self_contained target)
  if(MSVC OR NVCC_SHIM_SANITIZE)
    return()
  endif()
  target_link_options(${target} PRIVATE $<$<BOOL:${NVCC_SHIM_STATIC}>:-static>
                      "$<$<CONFIG:Release,MinSizeRel>:-Wl,--gc-sections;-s>")
endfunction()

# The GNU linker stores a string as the tail of any longer one, however far away. This keeps a target's strings with it.
function(shim_keep_strings_together target)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT WIN32 AND NOT NVCC_SHIM_SANITIZE)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-fno-merge-constants>)
  endif()
endfunction()

# Only the Linux release has been measured, so other builds keep their own level.
function(shim_optimize_for_size target)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT WIN32 AND NOT NVCC_SHIM_SANITIZE)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)
  endif()
endfunction()
