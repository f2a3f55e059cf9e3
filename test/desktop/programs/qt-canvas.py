"""A Qt window with a canvas of two spots, and a label that says what reached them."""
from PyQt5 import QtCore, QtGui
from PyQt5 import QtWidgets as Qt

SPOTS = {"red": QtCore.QPoint(340, 210), "blue": QtCore.QPoint(50, 40)}


def log(text):
    status.setText(f"{status.text()} {text};")


def spot_at(event):
    return next((name for name, spot in SPOTS.items() if (spot - event.pos()).manhattanLength() < 5), "nothing")


class Canvas(Qt.QWidget):
    def paintEvent(self, _):
        painter = QtGui.QPainter(self)
        for name, spot in SPOTS.items():
            painter.fillRect(spot.x() - 6, spot.y() - 6, 13, 13, QtGui.QColor(name))

    def mousePressEvent(self, event):
        log(f"down {spot_at(event)}")

    def mouseReleaseEvent(self, event):
        log(f"up {spot_at(event)}")

    def wheelEvent(self, event):
        if "wheel" not in status.text():
            log(f"wheel {spot_at(event)}")

    def keyPressEvent(self, event):
        log(event.text())


app = Qt.QApplication(["qt-canvas"])
window = Qt.QWidget(windowTitle="Board")
column = Qt.QVBoxLayout(window)
status = Qt.QLabel("Log:", wordWrap=True, minimumHeight=60)
column.addWidget(Qt.QPushButton("Undo"))
column.addWidget(Canvas(minimumSize=QtCore.QSize(400, 260), focusPolicy=QtCore.Qt.ClickFocus))
column.addWidget(status)
window.move(130, 30)
window.show()
app.exec()
