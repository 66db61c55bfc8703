# One static library a folder. A folder may include only those before it.
set(folders
    text platform
    command toolkit
    settings journal sources binaries msbuild logs buildfiles
    selection rules compat diagnose
    host dryrun cache steps
    proxy setup run doctor exports replay stats audit fix
    cli)

# The libraries that a folder may use, beyond fmt, Boost.JSON and Boost.Nowide.
set(platform_libraries Boost::process $<$<PLATFORM_ID:Windows>:bcrypt>)
set(binaries_libraries shim_unpackers)
set(settings_libraries tomlplusplus::tomlplusplus)
set(msbuild_libraries Boost::regex pugixml::pugixml)
set(logs_libraries Boost::regex)
set(setup_libraries Boost::regex pugixml::pugixml)
set(audit_libraries Boost::regex)
set(cache_libraries Boost::hash2)
set(cli_libraries Boost::program_options)

configure_file(${PROJECT_SOURCE_DIR}/config/build/version.hpp.in ${PROJECT_BINARY_DIR}/generated/version.hpp @ONLY)
file(GLOB config_files CONFIGURE_DEPENDS LIST_DIRECTORIES false ${PROJECT_SOURCE_DIR}/config/*)
shim_embed(config ${PROJECT_SOURCE_DIR}/config ${config_files})

shim_embed(docs ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/docs/messages.md)

add_library(shim_headers INTERFACE)
target_include_directories(shim_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(shim_headers INTERFACE fmt::fmt Boost::json Boost::nowide)

set(earlier shim_headers)
foreach(folder IN LISTS folders)
  shim_glob(sources ${folder}/*.cpp)
  if(sources)
    add_library(shim_${folder} STATIC)
    shim_sources(shim_${folder} ${sources})
    shim_keep_strings_together(shim_${folder})
    target_link_libraries(shim_${folder} PUBLIC ${earlier} PRIVATE ${${folder}_libraries})
  else()
    add_library(shim_${folder} INTERFACE)
    target_link_libraries(shim_${folder} INTERFACE ${earlier})
  endif()
  set(earlier shim_${folder})

  shim_glob(data ${folder}/*.html ${folder}/*.css ${folder}/*.js ${folder}/*.toml ${folder}/*.txt ${folder}/*.cmake
            ${folder}/headers/* ${folder}/hook/*)
  if(data)
    shim_embed(${folder} ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${data})
  endif()
endforeach()

if(NOT WIN32)
  shim_add_preloaded_libraries(shim_platform)
endif()

shim_executable(nvcc-shim ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
shim_self_contained(nvcc-shim)
shim_keep_strings_together(nvcc-shim)

# The system maps a program in blocks of 64 kB, and each block that a call touches costs time and memory. So what every
# compile runs through is linked first and lies together, along with the templates that all folders share. Where a
# compile has to ask another folder whether it has work, the question is an inline function.
foreach(library fmt boost_json boost_process)
  if(TARGET ${library}) # This is the case unless an installed package was found.
    target_link_libraries(nvcc-shim PRIVATE $<TARGET_OBJECTS:${library}>)
  endif()
endforeach()
foreach(folder text command journal platform toolkit settings rules host proxy steps cache)
  target_link_libraries(nvcc-shim PRIVATE $<TARGET_OBJECTS:shim_${folder}>)
endforeach()

# These folders run most of their code once a call, so loading it takes longer than running it.
foreach(folder platform toolkit settings rules host proxy steps)
  shim_optimize_for_size(shim_${folder})
endforeach()
target_link_libraries(nvcc-shim PRIVATE shim_cli)
