#pragma once

#include "widgets/live/live_surface.h"
#include "widgets/models/timeline_scene.h"

#include <optional>

namespace loopscope {

/// The status, the figures and the timeline, with hover, zoom, pan, follow and selection.
class LivePanel : public LiveSurface {
    Q_OBJECT

public:
    LivePanel();

    void setTrace(std::shared_ptr<SharedTrace> trace);
    void select(std::optional<JobId> job);
    void follow();
    void fit();
    /// Brings the text for screen readers up to date.
    void refresh();

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    void jobClicked(std::optional<loopscope::JobId> job);

protected:
    bool event(QEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;

private:
    void redraw();
    void zoom(double factor, double anchor);
    void pan(double share);
    QRectF plot() const;
    std::optional<TimelineScene::Bar> barAt(QPointF point) const;

    std::shared_ptr<SharedTrace> m_trace = std::make_shared<SharedTrace>();
    Viewport m_viewport;
    JobId m_selected = Span::noJob;
    QPointF m_dragFrom;
    bool m_dragging = false;
};

} // namespace loopscope
