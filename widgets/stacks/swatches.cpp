#include "swatches.h"

#include <QPainter>

namespace loopscope {

QRectF drawSwatches(QPainter &painter, QRectF line, const QList<Swatch> &swatches)
{
    const QFontMetricsF metrics(painter.font());
    const double side = 0.7 * metrics.height();
    const QPen ink = painter.pen();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto &[color, meaning] : swatches) {
        const double width = 1.4 * side + metrics.horizontalAdvance(meaning);
        if (width > line.width())
            break;
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawRoundedRect(QRectF(line.left(), line.center().y() - side / 2, side, side), 2,
                                2);
        painter.setPen(ink);
        painter.drawText(line.adjusted(1.4 * side, 0, 1, 0), Qt::AlignVCenter, meaning);
        line.setLeft(line.left() + width + side);
    }
    return line;
}

} // namespace loopscope
