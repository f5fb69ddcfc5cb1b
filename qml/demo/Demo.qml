// The level, a character, a camera, and the input that drives them.
import QtQuick
import QtQuick3D
import Sonde.Physics
import Sonde.Physics.Helpers

Rectangle {
    id: demo

    readonly property alias view: view
    readonly property alias world: world
    readonly property alias player: player
    readonly property alias probe: probe
    readonly property vector3d start: Qt.vector3d(-480, 100, 470)
    property point pointer: Qt.point(width * 0.68, height * 0.46)
    property var held: ({})
    property int frames: 0

    // The direction from the camera through the pointer.
    function sight() {
        return view.mapTo3DScene(Qt.vector3d(pointer.x, pointer.y, 1000)).minus(camera.scenePosition).normalized();
    }

    function aim() {
        const hit = world.singleRaycastQuery(camera.scenePosition, sight());
        probe.target = camera.scenePosition.plus(sight().times(hit.body ? hit.distance : camera.z));
        probe.run();
    }

    function push() {
        const hit = world.singleRaycastQuery(camera.scenePosition, sight());
        const away = Qt.vector3d(sight().x, 0.6, sight().z);
        (hit.body as DynamicRigidBody)?.applyImpulse(away.times(9000), hit.position);
    }

    function steer(event, down) {
        if (event.isAutoRepeat)
            return;
        held[event.key] = down;
        const axis = (key, arrow) => held[key] || held[arrow] ? 1 : 0;
        const way = Qt.vector3d(axis(Qt.Key_D, Qt.Key_Right) - axis(Qt.Key_A, Qt.Key_Left), 0,
                                axis(Qt.Key_S, Qt.Key_Down) - axis(Qt.Key_W, Qt.Key_Up));
        player.movement = way.normalized().times(420);
        if (down && event.key === Qt.Key_R)
            level.restart();
        if (down && event.key === Qt.Key_O)
            world.forceDebugDraw = !world.forceDebugDraw;
    }

    focus: true
    Keys.onPressed: event => steer(event, true)
    Keys.onReleased: event => steer(event, false)
    gradient: Gradient {
        GradientStop {
            position: 0
            color: "#2b3650"
        }
        GradientStop {
            position: 1
            color: "#10151f"
        }
    }

    PhysicsWorld {
        id: world

        scene: view.scene
        // A slow display then gets more steps to a picture, instead of slow motion.
        maximumTimestep: 200
        onFrameDone: timestep => {
            level.advance(timestep);
            if (player.y < -1500)
                player.teleport(demo.start);
            demo.aim();
            if (demo.frames++ % 30 === 0)
                probe.measure();
        }
    }

    View3D {
        id: view

        anchors.fill: parent
        camera: camera
        environment: SceneEnvironment {
            antialiasingMode: SceneEnvironment.MSAA
            antialiasingQuality: SceneEnvironment.High
        }

        Node {
            id: orbit

            position: Qt.vector3d(-30, 0, 90)
            eulerRotation: Qt.vector3d(-33, 10, 0)

            PerspectiveCamera {
                id: camera

                z: 2700
                fieldOfView: 32
                clipNear: 200
                clipFar: z + 2600
            }
        }

        DirectionalLight {
            eulerRotation: Qt.vector3d(-50, -55, 0)
            color: "#fff4e4"
            ambientColor: "#707888"
            castsShadow: true
            shadowFactor: 20
            shadowFilter: 2
            shadowMapQuality: Light.ShadowMapQualityVeryHigh
        }

        DirectionalLight {
            eulerRotation: Qt.vector3d(-20, 70, 0)
            color: "#b8ccff"
            brightness: 0.25
        }

        Level {
            id: level

            found: probe.hits.map(hit => hit.body)
        }

        CharacterController {
            id: player

            objectName: "player"
            position: demo.start
            // So that forward is away from the camera.
            eulerRotation.y: orbit.eulerRotation.y
            gravity: world.gravity
            sendTriggerReports: true
            collisionShapes: CapsuleShape {
                diameter: 70
                height: 100
            }

            Model {
                eulerRotation.z: 90
                geometry: CapsuleGeometry {
                    diameter: 70
                    height: 100
                }
                materials: DefaultMaterial {
                    diffuseColor: "#f4f6fa"
                }
            }
        }

        Probe {
            id: probe

            world: world
            origin: player.position.plus(Qt.vector3d(0, 140, 0))
        }
    }

    MouseArea {
        anchors.fill: parent
        hoverEnabled: true
        acceptedButtons: Qt.LeftButton | Qt.RightButton
        onEntered: demo.pointer = Qt.point(mouseX, mouseY)
        onPressed: mouse => {
            demo.pointer = Qt.point(mouse.x, mouse.y);
            if (mouse.button === Qt.LeftButton)
                demo.push();
        }
        onPositionChanged: mouse => {
            if (pressedButtons & Qt.RightButton) {
                const pitch = orbit.eulerRotation.x - (mouse.y - demo.pointer.y) * 0.2;
                const yaw = orbit.eulerRotation.y - (mouse.x - demo.pointer.x) * 0.3;
                orbit.eulerRotation = Qt.vector3d(Math.max(-85, Math.min(-5, pitch)), yaw, 0);
            }
            demo.pointer = Qt.point(mouse.x, mouse.y);
        }
        onWheel: wheel => camera.z = Math.max(1200, Math.min(5000, camera.z - wheel.angleDelta.y))
    }

    Panel {
        x: 16
        y: 16
        probe: probe
    }

    Text {
        anchors.bottom: parent.bottom
        anchors.left: parent.left
        anchors.margins: 14
        text: "Click: push     WASD: walk     Right drag, wheel: look     O: outlines     R: drop again"
        color: "#d9dfe9"
        font.pixelSize: 14
    }
}
