// A model that no light or shadow changes.
import QtQuick
import QtQuick3D

Model {
    id: glow

    property color colour: "white"

    // The rotation that turns +Y to a direction.
    function along(direction) {
        const unit = direction.normalized();
        return unit.y < -0.9999 ? Qt.quaternion(0, 1, 0, 0) : Qt.quaternion(1 + unit.y, unit.z, 0, -unit.x).normalized();
    }

    source: "#Sphere"
    castsShadows: false
    receivesShadows: false
    materials: DefaultMaterial {
        lighting: DefaultMaterial.NoLighting
        diffuseColor: glow.colour
    }
}
