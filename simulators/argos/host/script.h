// controller.lua, with as much of ARGoS's table `robot` as it needs.
#ifndef DEMOCHO_SCRIPT_H
#define DEMOCHO_SCRIPT_H

#include <string>

#include "epuck.h"

struct lua_State;

// A Lua error is thrown as std::runtime_error.
class Script {
 public:
  // Loads the file, and calls its init().
  explicit Script(const char* file);

  // Calls its step(), which sets the wheel speeds.
  void step(const epuck::Readings& readings);

  double left, right;
  uint32_t sender;  // tells this robot's messages from those of all others

 private:
  Script(const Script&);  // Lua holds its address
  static int set_velocity(lua_State* lua);
  static int uniform(lua_State* lua);
  void make_robot(const std::string& id);
  void add_function(const char* table, const char* name, int (*function)(lua_State*));
  void call(const char* name);
  void check(int status);

  lua_State* lua_;
  unsigned short random_[3];
};

#endif
