#include "script.h"

#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <stdexcept>

extern "C" {
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
}

namespace {

typedef std::map<uint32_t, epuck::Message> Senders;

std::string host_name() {
  char name[256] = "";
  gethostname(name, sizeof name - 1);
  return name;
}

// Robots that boot from one image may share any one of these: a name, a clock, or the kernel's first random bytes.
uint64_t own_seed(const std::string& id) {
  char noise[8] = "";
  std::ifstream("/dev/urandom").read(noise, sizeof noise);
  timeval now = timeval();
  gettimeofday(&now, 0);
  std::string bytes = id + std::string(noise, sizeof noise) + std::string(reinterpret_cast<char*>(&now), sizeof now);
  uint64_t hash = 0xcbf29ce484222325ULL;  // FNV-1a
  for (size_t i = 0; i < bytes.size(); ++i) hash = (hash ^ static_cast<unsigned char>(bytes[i])) * 0x100000001b3ULL;
  return hash;
}

// A simulated robot hears each other robot at most once in a tick. A real one hears repeats, and its own echo.
// As in AutoMoDe, a bearing of exactly 0 counts as one that the board failed to measure.
Senders latest_from_each(const std::vector<epuck::Message>& messages, uint32_t own) {
  Senders senders;
  for (size_t i = 0; i < messages.size(); ++i) {
    if (messages[i].sender != own && messages[i].bearing != 0) senders[messages[i].sender] = messages[i];
  }
  return senders;
}

// These four add to the table at the top of Lua's stack.

void set_number(lua_State* lua, const char* name, double value) {
  lua_pushnumber(lua, value);
  lua_setfield(lua, -2, name);
}

void set_ring(lua_State* lua, const char* name, const double* values) {
  lua_newtable(lua);
  for (int k = 0; k < epuck::SENSORS; ++k) {
    lua_newtable(lua);
    set_number(lua, "value", values[k]);
    lua_rawseti(lua, -2, k + 1);
  }
  lua_setfield(lua, -2, name);
}

void set_ground(lua_State* lua, const double* values) {
  lua_newtable(lua);
  set_number(lua, "left", values[0]);
  set_number(lua, "center", values[1]);
  set_number(lua, "right", values[2]);
  lua_setfield(lua, -2, "ground");
}

void set_messages(lua_State* lua, const Senders& senders) {
  lua_newtable(lua);
  int count = 0;
  for (Senders::const_iterator sender = senders.begin(); sender != senders.end(); ++sender) {
    lua_newtable(lua);
    set_number(lua, "range", sender->second.range);
    set_number(lua, "bearing", sender->second.bearing);
    lua_rawseti(lua, -2, ++count);
  }
  lua_setfield(lua, -2, "range_and_bearing");
}

// No controller reads what a message says, so the host fills it with the sender's number.
int ignore_data(lua_State*) { return 0; }

Script& script_of(lua_State* lua) { return *static_cast<Script*>(lua_touserdata(lua, lua_upvalueindex(1))); }

}  // namespace

Script::Script(const char* file) : left(0), right(0), lua_(luaL_newstate()) {
  std::string id = host_name();
  uint64_t seed = own_seed(id);
  for (int i = 0; i < 3; ++i) random_[i] = static_cast<unsigned short>(seed >> 16 * (i + 1));
  sender = jrand48(random_);
  luaL_openlibs(lua_);
  make_robot(id);
  check(luaL_dofile(lua_, file));
  call("init");
}

void Script::step(const epuck::Readings& readings) {
  lua_getglobal(lua_, "robot");
  set_ring(lua_, "proximity", readings.proximity);
  set_ring(lua_, "light", readings.light);
  set_ground(lua_, readings.ground);
  set_messages(lua_, latest_from_each(readings.messages, sender));
  call("step");
}

void Script::make_robot(const std::string& id) {
  lua_newtable(lua_);
  lua_pushstring(lua_, id.c_str());
  lua_setfield(lua_, -2, "id");
  lua_newtable(lua_);  // empty, since a simulation's parameters make robots act out faults
  lua_setfield(lua_, -2, "params");
  add_function("wheels", "set_velocity", set_velocity);
  add_function("random", "uniform", uniform);
  add_function("range_and_bearing", "set_data", ignore_data);
  lua_setglobal(lua_, "robot");
}

void Script::add_function(const char* table, const char* name, int (*function)(lua_State*)) {
  lua_newtable(lua_);
  lua_pushlightuserdata(lua_, this);
  lua_pushcclosure(lua_, function, 1);
  lua_setfield(lua_, -2, name);
  lua_setfield(lua_, -2, table);
}

int Script::set_velocity(lua_State* lua) {
  script_of(lua).left = luaL_checknumber(lua, 1);
  script_of(lua).right = luaL_checknumber(lua, 2);
  return 0;
}

int Script::uniform(lua_State* lua) {
  lua_pushnumber(lua, erand48(script_of(lua).random_));
  return 1;
}

void Script::call(const char* name) {
  lua_settop(lua_, 0);
  lua_getglobal(lua_, name);
  check(lua_pcall(lua_, 0, 0, 0));
}

void Script::check(int status) {
  if (status) throw std::runtime_error(luaL_tolstring(lua_, -1, 0));
}
