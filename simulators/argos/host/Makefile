# Builds democho-host for the e-puck. One build runs every controller, so you need it only once:
#
#     make LUA=path/to/lua-5.3.6/src
#
# LUA is a folder with lua.h and liblua.a, of Lua 5.2 or 5.3, built with the same compiler.
# CXX is the cross-compiler, and ARGOS is where ARGoS and the argos3-epuck plugin for the e-puck are installed.
# Their defaults are those of the plugin's TargetEPuck.cmake.

CXX = /usr/local/angstrom/arm/bin/arm-angstrom-linux-gnueabi-g++
ARGOS = /usr/local/angstrom/arm/arm-angstrom-linux-gnueabi/usr
CXXFLAGS = -std=gnu++98 -Os -Wall
# The plugin's scripts/upload.sh puts the libraries here.
ROBOT_LIBRARIES = /home/root/ARGoS/lib

SOURCES = main.cpp script.cpp epuck.cpp

democho-host: $(SOURCES) epuck.h script.h
	$(if $(LUA),,$(error Say where lua.h and liblua.a are: make LUA=FOLDER))
	$(CXX) $(CXXFLAGS) -pthread -isystem "$(ARGOS)/include" -isystem "$(LUA)" -o $@ $(SOURCES) "$(LUA)/liblua.a" \
	  -L"$(ARGOS)/lib/argos3" -Wl,-rpath,$(ROBOT_LIBRARIES) -largos3plugin_epuck_epuck -largos3core_epuck -lrt -ldl -lm
