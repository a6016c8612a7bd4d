// The robot, on the real-robot interface of the argos3-epuck plugin.
#include "epuck.h"

#include <argos3/plugins/robots/e-puck/real_robot/real_epuck.h>
#include <fcntl.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <new>
#include <stdexcept>
#include <string>

using namespace argos;

namespace {

const std::string SERIAL_PORT = "/dev/ttyS0";  // the plugin's link to the dsPIC, which drives the wheels

// The plugin hands its devices to a controller. This one only holds them.
struct Devices : CCI_Controller {
  CCI_EPuckWheelsActuator* wheels;
  CCI_EPuckRangeAndBearingActuator* emitter;
  CCI_EPuckRangeAndBearingSensor* receiver;
  CCI_EPuckProximitySensor* proximity;
  CCI_EPuckLightSensor* light;
  CCI_EPuckGroundSensor* ground;

  void Init(TConfigurationNode&) {
    wheels = GetActuator<CCI_EPuckWheelsActuator>("epuck_wheels");
    emitter = GetActuator<CCI_EPuckRangeAndBearingActuator>("epuck_range_and_bearing");
    receiver = GetSensor<CCI_EPuckRangeAndBearingSensor>("epuck_range_and_bearing");
    proximity = GetSensor<CCI_EPuckProximitySensor>("epuck_proximity");
    light = GetSensor<CCI_EPuckLightSensor>("epuck_light");
    ground = GetSensor<CCI_EPuckGroundSensor>("epuck_ground");
  }

  // The devices end with the process. The plugin would free them while their threads still use them.
  ~Devices() {
    m_mapActuators.clear();
    m_mapSensors.clear();
  }
};

struct Robot : CRealEPuck {};

// CRealEPuck never sets its pointer to the camera unless there is one, and calls through it unless it is null.
// It also sends the dsPIC a configuration that it never sets. In static memory, both start as zeros.
union Memory {
  char bytes[sizeof(Robot)];
  double alignment;
} memory;

Robot* volatile robot = 0;
int port = -1;

Devices& devices() { return static_cast<Devices&>(robot->GetController()); }

// Two programs on one port would garble each other's commands, including the one to stop.
void lock_port() {
  port = ::open(SERIAL_PORT.c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK);
  if (port < 0) throw std::runtime_error("cannot open " + SERIAL_PORT + ": " + std::strerror(errno));
  if (flock(port, LOCK_EX | LOCK_NB)) throw std::runtime_error("another democho-host is running on this robot");
}

epuck::Message message_from(const CCI_EPuckRangeAndBearingSensor::SReceivedPacket& packet) {
  epuck::Message message = {0, packet.Range, packet.Bearing.GetValue()};
  std::memcpy(&message.sender, packet.Data, sizeof message.sender);
  return message;
}

}  // namespace

REGISTER_CONTROLLER(Devices, "democho_host")

epuck::Schedule epuck::open(const char* configuration) {
  lock_port();
  robot = new (memory.bytes) Robot;
  robot->Init(configuration, "democho");
  LOG.Flush();
  LOGERR.Flush();
  ticpp::Document file(configuration);
  file.LoadFile();
  TConfigurationNode& experiment = GetNode(GetNode(*file.FirstChildElement(), "framework"), "experiment");
  Schedule schedule;
  GetNodeAttribute(experiment, "length", schedule.seconds);
  GetNodeAttribute(experiment, "ticks_per_second", schedule.ticks_per_second);
  return schedule;
}

epuck::Readings epuck::sense() {
  robot->ReceiveSensorData();
  robot->UpdateValues();
  Readings readings;
  for (int k = 0; k < SENSORS; ++k) {
    readings.proximity[k] = devices().proximity->GetReadings()[k].Value;
    readings.light[k] = devices().light->GetReadings()[k].Value;
  }
  const CCI_EPuckGroundSensor::SReadings& ground = devices().ground->GetReadings();
  readings.ground[0] = ground.Left;
  readings.ground[1] = ground.Center;
  readings.ground[2] = ground.Right;
  const CCI_EPuckRangeAndBearingSensor::TPackets& packets = devices().receiver->GetPackets();
  for (size_t i = 0; i < packets.size(); ++i) readings.messages.push_back(message_from(*packets[i]));
  devices().receiver->ClearPackets();
  return readings;
}

void epuck::drive(double left, double right) {
  devices().wheels->SetLinearVelocity(left, right);
  robot->SendActuatorData();
}

void epuck::announce(uint32_t sender) {
  CCI_EPuckRangeAndBearingActuator::TData data;
  std::memcpy(data, &sender, sizeof data);
  devices().emitter->SetData(data);
}

// The plugin's destructor sends the command that halt() sends.
void epuck::close() {
  if (robot) robot->~Robot();
  robot = 0;
}

void epuck::halt() {
  BaseActuatorState stopped = BaseActuatorState();
  stopped.Reset = 'R';
  if (robot && write(port, &stopped, sizeof stopped) > 0) tcdrain(port);
}
