// The stand-in device's memory, and the faults that guard it.
#pragma once

#include <cstddef>

namespace firn::rehearsal {

/// The exit code of a program that the rehearsal stops.
inline constexpr int fault_exit_code = 70;

/// Every byte is 0xFF, which reads as NaN or −1. It ends at an unreadable page, and its addresses are never
/// given out again, so an access past its end or after it is freed faults.
void* allocate(std::size_t bytes);
void release(void* address);

bool is_on_device(const void* address);
/// Where the host finds `bytes` at an address of either side. On the device they must be in one allocation.
void* contents_of(const void* address, std::size_t bytes);

std::size_t held_bytes();

/// Names the kernel that a fault is to be blamed on; null for the host.
void blame_faults_on(const char* kernel);

/// Prints what went wrong and who did it, and ends the program.
[[noreturn]] void fault(const char* deed);

}  // namespace firn::rehearsal
