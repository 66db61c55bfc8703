# Each library comes from FETCHCONTENT_SOURCE_DIR_<NAME> if that is set, else from an installed package that is recent
# enough, else from its pinned release.

include(FetchContent)

FetchContent_Declare(Boost SYSTEM
  URL https://github.com/boostorg/boost/releases/download/boost-1.88.0/boost-1.88.0-cmake.tar.xz
  URL_HASH SHA256=f48b48390380cfb94a629872346e3a81370dc498896f16019ade727ab72eb1ec
  FIND_PACKAGE_ARGS 1.88 CONFIG COMPONENTS json nowide process program_options regex)
FetchContent_Declare(fmt SYSTEM
  GIT_REPOSITORY https://github.com/fmtlib/fmt.git GIT_TAG 10.1.1 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS 10 CONFIG)
FetchContent_Declare(pugixml SYSTEM
  GIT_REPOSITORY https://github.com/zeux/pugixml.git GIT_TAG v1.14 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS 1.14 CONFIG)
FetchContent_Declare(tomlplusplus
  GIT_REPOSITORY https://github.com/marzer/tomlplusplus.git GIT_TAG v3.3.0 GIT_SHALLOW ON
  SOURCE_SUBDIR include # No CMakeLists.txt there: its own would make it header-only.
  FIND_PACKAGE_ARGS 3.3 CONFIG)
FetchContent_Declare(Catch2 SYSTEM
  GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.7.1 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS 3.7 CONFIG)

set(BOOST_INCLUDE_LIBRARIES algorithm hash2 json nowide process program_options regex)
set(BOOST_PROCESS_USE_STD_FS ON)
set(FMT_INSTALL OFF)
set(PUGIXML_NO_XPATH ON) # It has a static object, which every start of the program would construct.
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)

# A folder that is excluded from `all` builds only what we link, and installs nothing.
FetchContent_MakeAvailable(Boost fmt pugixml tomlplusplus)
if(NVCC_SHIM_TESTS)
  FetchContent_MakeAvailable(Catch2)
endif()
foreach(name boost fmt pugixml catch2)
  if(${name}_SOURCE_DIR)
    set_property(DIRECTORY ${${name}_SOURCE_DIR} PROPERTY EXCLUDE_FROM_ALL ON)
  endif()
endforeach()

if(boost_SOURCE_DIR)
  set_target_properties(boost_process boost_program_options PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(boost_container PRIVATE $<$<COMPILE_LANGUAGE:C>:-w>) # Its dlmalloc, which we do not link.

  # Program_options includes <iostream> and uses none of its objects. Before GCC 13 that alone makes every start of the
  # program set up eight streams and a locale.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    file(CONFIGURE OUTPUT no_standard_streams/iostream CONTENT "#include <istream>\n#include <ostream>\n")
    target_include_directories(boost_program_options PRIVATE ${PROJECT_BINARY_DIR}/no_standard_streams)
  endif()
endif()

if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE) # Keeps fmt::format in <fmt/core.h>, where version 10 has it.
endif()

if(tomlplusplus_SOURCE_DIR)
  file(CONFIGURE OUTPUT toml.cpp CONTENT "#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>\n")
  add_library(tomlplusplus STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/toml.cpp)
  target_include_directories(tomlplusplus SYSTEM PUBLIC ${tomlplusplus_SOURCE_DIR}/include)
  target_compile_definitions(tomlplusplus PUBLIC TOML_HEADER_ONLY=0)
  add_library(tomlplusplus::tomlplusplus ALIAS tomlplusplus)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/unpackers.cmake)

if(catch2_SOURCE_DIR)
  set_target_properties(Catch2 PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(Catch2 PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
endif()

foreach(library Boost::json fmt::fmt pugixml::shared tomlplusplus::tomlplusplus)
  if(TARGET ${library} AND NVCC_SHIM_STATIC)
    get_target_property(type ${library} TYPE)
    if(type STREQUAL SHARED_LIBRARY)
      message(STATUS "The installed ${library} is a shared library, so the program will not be self-contained")
      set(NVCC_SHIM_STATIC OFF)
    endif()
  endif()
endforeach()
