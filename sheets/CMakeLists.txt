set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

file(GLOB sheet_sources CONFIGURE_DEPENDS *.cpp)
add_library(firn_sheets STATIC ${sheet_sources})
target_link_libraries(firn_sheets PUBLIC firn_host PRIVATE MPI::MPI_CXX)
firn_join_folders(firn_sheets)
