// A crate, a ball or a capsule that falls, and glows while a query finds it.
import QtQuick
import QtQuick3D
import Sonde.Physics
import Sonde.Physics.Helpers

DynamicRigidBody {
    id: prop

    property string kind: "crate"
    property color colour
    property vector3d home
    property bool found: false
    readonly property BoxShape crate: BoxShape {}
    readonly property SphereShape ball: SphereShape {}
    readonly property CapsuleShape capsule: CapsuleShape {
        diameter: 70
        height: 80
    }
    readonly property CapsuleGeometry capsuleMesh: CapsuleGeometry {
        diameter: 70
        height: 80
    }

    function goHome() {
        reset(home, Qt.vector3d(0, 0, 0));
    }

    objectName: kind
    position: home
    massMode: DynamicRigidBody.Mass
    mass: 20
    sendTriggerReports: true
    physicsMaterial.restitution: kind === "ball" ? 0.55 : 0.1
    collisionShapes: [prop[kind]]
    onYChanged: {
        if (y < -1500)
            reset(Qt.vector3d(home.x, 1100, home.z), Qt.vector3d(20, 0, 30));
    }

    Model {
        source: ({ crate: "#Cube", ball: "#Sphere", capsule: "" })[prop.kind]
        geometry: prop.kind === "capsule" ? prop.capsuleMesh : null
        materials: DefaultMaterial {
            diffuseColor: prop.found ? "#ffd75e" : prop.colour
            emissiveFactor: prop.found ? Qt.vector3d(0.3, 0.3, 0.3) : Qt.vector3d(0, 0, 0)
        }
    }
}
