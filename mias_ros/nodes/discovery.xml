<?xml version="1.0" encoding="UTF-8"?>
<!-- A process that has just started often misses the one greeting that each older process sends it.
     Fast DDS would repeat the greeting only every three seconds. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="mias_ros" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <leaseAnnouncement>
            <sec>0</sec>
            <nanosec>500000000</nanosec>
          </leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
