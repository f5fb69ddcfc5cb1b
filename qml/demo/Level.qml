// A yard with stairs, a ramp, a turning paddle, a trigger pad, and things that fall.
pragma ComponentBehavior: Bound
import QtQuick
import QtQuick3D
import Sonde.Physics

Node {
    id: level

    // The bodies that the query found.
    property var found: []
    readonly property var colours: ["#e8705a", "#3fb0a5", "#5b8def", "#b07fe0"]

    function advance(milliseconds) {
        paddle.kinematicEulerRotation.y = (paddle.kinematicEulerRotation.y + milliseconds * 0.04) % 360;
    }

    function restart() {
        for (const props of [wall, rain]) {
            for (let i = 0; i < props.count; ++i)
                props.objectAt(i).goHome();
        }
    }

    Block {
        objectName: "floor"
        y: -40
        size: Qt.vector3d(2000, 80, 1500)
        colour: "#66738a"
    }

    // The kerbs.
    Repeater3D {
        model: 4

        Block {
            required property int index
            readonly property int side: index % 2 * 2 - 1

            objectName: "kerb"
            position: index < 2 ? Qt.vector3d(side * 1020, -15, 0) : Qt.vector3d(0, -15, side * 770)
            size: index < 2 ? Qt.vector3d(40, 130, 1580) : Qt.vector3d(2000, 130, 40)
            colour: "#4b566b"
        }
    }

    Repeater3D {
        model: 8

        Block {
            required property int index

            objectName: "stairs"
            position: Qt.vector3d(-820, size.y / 2, 60 - index * 60)
            size: Qt.vector3d(360, 22 * (index + 1), 60)
        }
    }

    Block {
        objectName: "terrace"
        position: Qt.vector3d(-700, 99, -570)
        size: Qt.vector3d(600, 198, 360)
    }

    Block {
        objectName: "ramp"
        position: Qt.vector3d(-119, 78, -600)
        eulerRotation.z: -20
        size: Qt.vector3d(610, 30, 300)
    }

    Repeater3D {
        model: 3

        Block {
            required property int index

            objectName: "pillar"
            position: Qt.vector3d(480 + index * 200, size.y / 2, -620)
            size: Qt.vector3d(90, 260 + index * 70, 90)
            mesh: "#Cylinder"
            colour: "#aab5c6"
        }
    }

    DynamicRigidBody {
        id: paddle

        objectName: "paddle"
        isKinematic: true
        kinematicPosition: Qt.vector3d(680, 36, 440)
        scale: Qt.vector3d(4.6, 0.7, 0.3)
        collisionShapes: BoxShape {}

        Model {
            source: "#Cube"
            materials: DefaultMaterial {
                diffuseColor: "#d9dfe9"
            }
        }
    }

    // It lights up while something is on it, and queries pass through it.
    TriggerBody {
        id: pad

        position: Qt.vector3d(-780, 50, 520)
        scale: Qt.vector3d(2.6, 1, 2.6)
        collisionShapes: BoxShape {}

        Model {
            source: "#Cube"
            y: -48
            scale.y: 0.04
            materials: DefaultMaterial {
                diffuseColor: pad.collisionCount > 0 ? "#7dffa8" : "#3d8a68"
            }
        }
    }

    // A stack of four rows.
    Repeater3D {
        id: wall

        model: [[0, 0], [1, 0], [2, 0], [3, 0], [0.5, 1], [1.5, 1], [2.5, 1], [1, 2], [2, 2], [1.5, 3]]

        Prop {
            id: brick

            required property var modelData

            home: Qt.vector3d(330 + modelData[0] * 112, 50 + modelData[1] * 101, -170)
            colour: level.colours[modelData[1]]
            found: level.found.includes(brick)
        }
    }

    Repeater3D {
        id: rain

        model: 15

        Prop {
            id: drop

            required property int index

            kind: ["ball", "crate", "capsule"][index % 3]
            home: Qt.vector3d(-130 + 330 * Math.cos(index * 2.4) * Math.sqrt(index / 15), 300 + index * 110,
                              -60 + 330 * Math.sin(index * 2.4) * Math.sqrt(index / 15))
            eulerRotation: Qt.vector3d(index * 37, index * 71, 0)
            colour: level.colours[index % 4]
            found: level.found.includes(drop)
        }
    }
}
