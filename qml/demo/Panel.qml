// The switches of a probe, and what it found.
import QtQuick

Rectangle {
    id: panel

    required property Probe probe

    function summary() {
        if (probe.mode === "test")
            return String(probe.blocked);
        const lines = [];
        for (const hit of probe.hits)
            lines.push((hit.body?.objectName ?? "").padEnd(10) + (probe.casts ? hit.distance.toFixed(1).padStart(7) + " cm" : ""));
        if (lines.length > 7)
            lines.splice(6, Infinity, `and ${lines.length - 6} more`);
        return lines.join("\n") || "nothing";
    }

    width: 270
    height: column.height + 28
    radius: 9
    color: "#e0161c28"

    // So that the scene takes no clicks through the panel.
    MouseArea {
        anchors.fill: parent
    }

    Column {
        id: column

        x: 14
        y: 14
        width: parent.width - 28
        spacing: 8

        Switch {
            objectName: "kinds"
            width: parent.width
            choices: [["Ray", "Raycast"], ["Sweep", "Sweep"], ["Overlap", "Overlap"]]
            value: panel.probe.kind
            onChosen: kind => {
                if (kind === "Overlap" && panel.probe.mode === "single")
                    panel.probe.mode = "multi";
                panel.probe.kind = kind;
            }
        }

        Switch {
            objectName: "modes"
            width: parent.width
            choices: panel.probe.casts ? [["Any", "test"], ["Closest", "single"], ["All", "multi"]] : [["Any", "test"], ["All", "multi"]]
            value: panel.probe.mode
            onChosen: mode => panel.probe.mode = mode
        }

        Text {
            topPadding: 4
            text: panel.probe.method + "()"
            color: "#5fe3ff"
            font.family: "monospace"
            font.pixelSize: 15
        }

        Text {
            text: panel.probe.microseconds.toFixed(1) + " µs a call, from QML"
            color: "white"
            font.pixelSize: 15
        }

        Text {
            text: panel.summary()
            color: "#aab5c6"
            font.family: "monospace"
            font.pixelSize: 14
        }
    }
}
