// A robot made of files, in place of the host's epuck.cpp.
//
// $WHEELS gets a line for each command. $READINGS has a line for each tick of the run: 19 readings, the number of
// messages, and the sender, range and bearing of each. Sender 0 stands for the robot itself.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>

#include "epuck.h"

static int wheels = -1;
static bool running = false;
static uint32_t own;
static std::ifstream given;

static double attribute(const std::string& xml, const std::string& name) {
  return std::atof(xml.c_str() + xml.find(name + "=\"") + name.size() + 2);
}

epuck::Schedule epuck::open(const char* configuration) {
  if (std::getenv("BROKEN")) throw std::runtime_error("the ground sensors are not calibrated");
  wheels = ::open(std::getenv("WHEELS"), O_WRONLY | O_CREAT | O_APPEND, 0600);
  if (std::getenv("READINGS")) given.open(std::getenv("READINGS"));
  std::ifstream file(configuration);
  std::string xml((std::istreambuf_iterator<char>(file)), std::istreambuf_iterator<char>());
  int speed = std::getenv("SPEED") ? std::atoi(std::getenv("SPEED")) : 1;
  Schedule schedule = {attribute(xml, "length") / speed, static_cast<int>(attribute(xml, "ticks_per_second")) * speed};
  return schedule;
}

epuck::Readings epuck::sense() {
  Readings readings = Readings();
  if (!running) return readings;
  for (int k = 0; k < SENSORS; ++k) given >> readings.proximity[k];
  for (int k = 0; k < SENSORS; ++k) given >> readings.light[k];
  int count = 0;
  given >> readings.ground[0] >> readings.ground[1] >> readings.ground[2] >> count;
  for (Message message; count-- && given >> message.sender >> message.range >> message.bearing;) {
    if (!message.sender) message.sender = own;
    readings.messages.push_back(message);
  }
  return readings;
}

void epuck::drive(double left, double right) {
  if (running || left || right) dprintf(wheels, "%.9g %.9g\n", left, right);
}

void epuck::announce(uint32_t sender) {
  running = true;
  own = sender;
}

void epuck::close() { dprintf(wheels, "stopped\n"); }

void epuck::halt() { close(); }
