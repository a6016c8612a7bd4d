// The robot, as the rest of the host sees it. epuck.cpp implements this on the argos3-epuck plugin.
#ifndef DEMOCHO_EPUCK_H
#define DEMOCHO_EPUCK_H

#include <stdint.h>

#include <vector>

namespace epuck {

const int SENSORS = 8;

struct Schedule {
  double seconds;
  int ticks_per_second;
};

struct Message {
  uint32_t sender;
  double range;    // centimetres, from body to body
  double bearing;  // radians, counter-clockwise from the heading
};

struct Readings {
  double proximity[SENSORS], light[SENSORS];  // from 0 to 1, counter-clockwise
  double ground[3];                           // left, centre and right, from 0 (black) to 1 (white)
  std::vector<Message> messages;              // all since the last readings, the oldest first
};

// Sets up the devices that the file lists. This, sense() and drive() throw std::exception if they fail.
Schedule open(const char* configuration);

// Calls to these two must alternate, starting with sense(). Speeds are in centimetres a second.
Readings sense();
void drive(double left, double right);

// From the next drive() on, the robot keeps sending messages that carry this number.
void announce(uint32_t sender);

// Stops the wheels, and leaves the robot ready for another program. It may follow an open() that failed.
void close();

// The same as far as that is safe in a signal handler. Nothing may follow it.
void halt();

}  // namespace epuck

#endif
