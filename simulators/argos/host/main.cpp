// democho-host runs controller.lua on an e-puck, with the devices and for the time that host.xml gives.
// It reads both from the current folder. With --wait, it gets ready, says so, and starts on SIGUSR1.
//
// The e-puck's cross-compiler dates from 2010, so this is C++98.
#include <signal.h>
#include <stdint.h>
#include <time.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>

#include "epuck.h"
#include "script.h"

namespace {

const int SETUP_SECONDS = 10;  // far longer than loading takes; a dsPIC with other firmware never answers
const int STUCK_SECONDS = 2;   // for one tick, while the wheels keep their last speeds
const int SETTLING_TICKS = 3;  // the plugin's calibration program does not trust the first readings either
const int64_t NANOSECONDS = 1000000000;
const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, 0};
const int CRASH_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, 0};

volatile sig_atomic_t started = 0, stopped_by = 0;

void on_start(int) { started = 1; }

void on_stop(int number) { stopped_by = number; }

void give_up(const char* message) {
  epuck::halt();
  ssize_t written = write(STDERR_FILENO, message, std::strlen(message));
  (void)written;
  _exit(EXIT_FAILURE);
}

void on_crash(int) { give_up("democho-host crashed.\n"); }

void on_alarm(int) { give_up("democho-host is stuck: the dsPIC does not answer, or controller.lua never returns.\n"); }

void handle(int number, void (*handler)(int)) {
  struct sigaction action;
  std::memset(&action, 0, sizeof action);
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;  // an interrupted read would put the serial link out of step
  sigaction(number, &action, 0);
}

void handle_signals() {
  for (const int* number = STOP_SIGNALS; *number; ++number) handle(*number, on_stop);
  for (const int* number = CRASH_SIGNALS; *number; ++number) handle(*number, on_crash);
  handle(SIGUSR1, on_start);
  handle(SIGALRM, on_alarm);
  handle(SIGPIPE, SIG_IGN);
}

// The plugin installs handlers of its own, and starts threads. Both must be kept from these signals.
epuck::Schedule open_robot() {
  sigset_t held;
  sigemptyset(&held);
  sigaddset(&held, SIGUSR1);
  for (const int* number = STOP_SIGNALS; *number; ++number) sigaddset(&held, *number);
  pthread_sigmask(SIG_BLOCK, &held, 0);
  epuck::Schedule schedule = epuck::open("host.xml");
  handle_signals();
  pthread_sigmask(SIG_UNBLOCK, &held, 0);
  return schedule;
}

// On a clock that nobody sets.
int64_t now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * NANOSECONDS + time.tv_nsec;
}

// A signal ends the sleep early.
void sleep_until(int64_t moment) {
  timespec time = {static_cast<time_t>(moment / NANOSECONDS), static_cast<long>(moment % NANOSECONDS)};
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, 0);
}

epuck::Readings sense_in_time() {
  alarm(STUCK_SECONDS);
  return epuck::sense();
}

// It keeps reading the sensors, so that the first readings of the run are fresh.
void stand_still(int64_t tick) {
  epuck::drive(0, 0);
  sense_in_time();
  sleep_until(now() + tick);
}

void wait_for_start(int64_t tick) {
  std::puts("democho: ready");
  std::fflush(stdout);
  while (!started && !stopped_by) stand_still(tick);
}

// In the order of the plugin's own loop: the wheels get their speeds at the end of the tick that chose them.
// Ticks are timed from the start, so that robots stay in step.
void run(Script& script, int ticks, int64_t tick) {
  epuck::announce(script.sender);
  epuck::drive(0, 0);
  int64_t start = now();
  for (int done = 0;; ++done) {
    epuck::Readings readings = sense_in_time();
    if (done >= ticks || stopped_by) return;
    script.step(readings);
    sleep_until(start + (done + 1) * tick);
    if (stopped_by) return;
    epuck::drive(script.left, script.right);
  }
}

void close_robot() {
  alarm(STUCK_SECONDS);
  epuck::close();
}

void host(bool waits) {
  handle_signals();
  alarm(SETUP_SECONDS);
  Script script("controller.lua");
  std::atexit(close_robot);  // controller.lua calls os.exit on an error
  epuck::Schedule schedule = open_robot();
  int64_t tick = NANOSECONDS / schedule.ticks_per_second;
  epuck::sense();
  for (int i = 0; i < SETTLING_TICKS; ++i) stand_still(tick);
  if (waits) wait_for_start(tick);
  if (!stopped_by) run(script, static_cast<int>(schedule.seconds * schedule.ticks_per_second + 0.5), tick);
}

}  // namespace

int main(int count, char** words) {
  bool waits = count == 2 && !std::strcmp(words[1], "--wait");
  if (count > 1 && !waits) {
    std::fputs("Usage: democho-host [--wait], in the folder that holds controller.lua and host.xml\n", stderr);
    return EXIT_FAILURE;
  }
  try {
    host(waits);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "democho-host: %s\n", error.what());
    return EXIT_FAILURE;
  }
  return stopped_by ? 128 + stopped_by : EXIT_SUCCESS;
}
