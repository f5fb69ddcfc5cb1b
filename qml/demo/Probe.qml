// Runs the chosen query from `origin` toward `target`, or at `target`, and draws it with its hits.
pragma ComponentBehavior: Bound
import QtQuick
import QtQuick3D
import Sonde.Physics

Node {
    id: probe

    required property PhysicsWorld world
    property string kind: "Raycast"
    property string mode: "multi"
    property vector3d origin
    property vector3d target

    readonly property string method: mode + kind + "Query"
    readonly property vector3d direction: target.minus(origin).normalized()
    readonly property bool casts: kind !== "Overlap"
    readonly property real reach: 2200
    readonly property color colour: mode !== "test" ? "#5fe3ff" : blocked ? "#ff6b6b" : "#7dffa8"
    property bool blocked: false
    property var hits: []
    property real microseconds: 0
    // How far the cast is drawn: up to its last hit.
    property real length: reach

    function argumentList() {
        return kind === "Raycast" ? [origin, direction, reach] : casts ? [ball, direction, reach] : [ball];
    }

    function run() {
        const answer = world[method](...argumentList());
        hits = mode === "multi" ? answer : answer.body ? [answer] : [];
        blocked = answer === true || hits.length > 0;
        length = casts && hits.length > 0 ? Math.max(hits[hits.length - 1].distance, 0) : reach;
    }

    // The clock counts milliseconds, so this counts the calls between its ticks, and takes the best of three.
    function measure() {
        const values = argumentList();
        const start = Date.now();
        const calls = {};
        let most = 1;
        for (let now = start; now <= start + 3; now = Date.now()) {
            world[method](...values);
            calls[now - start] = (calls[now - start] ?? 0) + 1;
            most = Math.max(most, calls[now - start]);
        }
        microseconds = 1000 / most;
    }

    SphereShape {
        id: ball

        position: probe.casts ? probe.origin : probe.target
        diameter: probe.casts ? 80 : 420
    }

    Glow {
        position: ball.position
        scale: Qt.vector3d(1, 1, 1).times(probe.kind === "Raycast" ? 0.26 : ball.diameter / 100)
        colour: probe.colour
        opacity: probe.casts ? 0.8 : 0.25
    }

    // The line of the cast, and the room that a sweep passes through.
    Repeater3D {
        model: probe.kind === "Sweep" ? [5, ball.diameter] : probe.casts ? [6] : []

        Glow {
            required property real modelData

            source: "#Cylinder"
            position: probe.origin.plus(probe.direction.times(probe.length / 2))
            rotation: along(probe.direction)
            scale: Qt.vector3d(modelData, probe.length, modelData).times(0.01)
            colour: probe.colour
            opacity: modelData > 10 ? 0.16 : 1
        }
    }

    // A fixed pool of markers, since the hits change in every frame.
    Repeater3D {
        model: 16

        Node {
            id: marker

            required property int index
            readonly property var hit: probe.hits[index]
            readonly property vector3d point: hit?.position ?? Qt.vector3d(0, 0, 0)
            readonly property vector3d normal: hit?.normal ?? Qt.vector3d(0, 1, 0)

            visible: hit?.position !== undefined

            // The swept ball, where it meets this hit.
            Glow {
                visible: probe.kind === "Sweep"
                position: probe.origin.plus(probe.direction.times(Math.max(marker.hit?.distance ?? 0, 0)))
                scale: Qt.vector3d(1, 1, 1).times(ball.diameter / 100)
                colour: probe.colour
                opacity: 0.35
            }

            Node {
                position: marker.point
                rotation: dot.along(marker.normal)

                Glow {
                    id: dot

                    scale: Qt.vector3d(0.2, 0.2, 0.2)
                }

                Glow {
                    source: "#Cylinder"
                    y: 55
                    scale: Qt.vector3d(0.08, 1.1, 0.08)
                    colour: "#ff3d81"
                }

                Glow {
                    source: "#Cone"
                    y: 110
                    scale: Qt.vector3d(0.28, 0.42, 0.28)
                    colour: "#ff3d81"
                }
            }
        }
    }
}
