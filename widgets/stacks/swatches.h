#pragma once

#include <QColor>
#include <QList>
#include <QRectF>
#include <QString>

class QPainter;

namespace loopscope {

struct Swatch {
    QColor color;
    QString meaning;
};

/// Draws a legend from the left of `line`, as far as it fits. Gives the room that is left.
QRectF drawSwatches(QPainter &painter, QRectF line, const QList<Swatch> &swatches);

} // namespace loopscope
