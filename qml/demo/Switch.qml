// A row of buttons, one of which is chosen.
pragma ComponentBehavior: Bound
import QtQuick

Row {
    id: control

    // Pairs of a label and a value.
    required property var choices
    required property string value

    signal chosen(string value)

    spacing: 4

    Repeater {
        model: control.choices

        Rectangle {
            id: button

            required property var modelData
            readonly property bool current: modelData[1] === control.value

            width: (control.width + control.spacing) / control.choices.length - control.spacing
            height: 30
            radius: 5
            color: current ? "#5fe3ff" : area.containsMouse ? "#3a465c" : "#2a3345"

            Text {
                anchors.centerIn: parent
                text: button.modelData[0]
                color: button.current ? "#10151f" : "#d9dfe9"
                font.pixelSize: 14
            }

            MouseArea {
                id: area

                anchors.fill: parent
                hoverEnabled: true
                onClicked: control.chosen(button.modelData[1])
            }
        }
    }
}
