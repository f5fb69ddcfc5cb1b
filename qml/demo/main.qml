import QtQuick

Window {
    width: 1280
    height: 720
    visible: true
    title: "Sonde"

    Demo {
        anchors.fill: parent
    }
}
