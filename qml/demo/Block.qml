// A piece of the level. Its shape and its model are both 100 wide until it is scaled.
import QtQuick
import QtQuick3D
import Sonde.Physics

StaticRigidBody {
    id: block

    property vector3d size: Qt.vector3d(100, 100, 100)
    property color colour: "#8794a8"
    property url mesh: "#Cube"

    scale: size.times(0.01)
    physicsMaterial.restitution: 0.1
    collisionShapes: ConvexMeshShape {
        source: block.mesh
    }

    Model {
        source: block.mesh
        materials: DefaultMaterial {
            diffuseColor: block.colour
        }
    }
}
