#include "threaded_window.h"

#include <QGuiApplication>
#include <QImage>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QOpenGLTextureBlitter>
#include <QPlatformSurfaceEvent>

namespace loopscope {

namespace {

bool isWayland()
{
    return QGuiApplication::platformName().startsWith(u"wayland");
}

/// Shows images in a window. It belongs to the thread that makes it.
class Presenter {
public:
    explicit Presenter(QWindow &window) : m_window(window)
    {
        m_context.setFormat(window.requestedFormat());
        m_ready = m_context.create() && m_context.makeCurrent(&window) && m_blitter.create();
        if (!m_ready)
            return;
        QOpenGLFunctions &gl = *m_context.functions();
        GLuint texture = 0; // goes with the context
        gl.glGenTextures(1, &texture);
        gl.glBindTexture(GL_TEXTURE_2D, texture);
        for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
            gl.glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
        for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
            gl.glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
        m_texture = texture;
        m_blitter.setRedBlueSwizzle(true); // QPainter is fastest in BGRA
    }

    bool isReady() const { return m_ready; }

    void show(const QImage &image)
    {
        if (!m_context.makeCurrent(&m_window))
            return;
        QOpenGLFunctions &gl = *m_context.functions();
        gl.glViewport(0, 0, image.width(), image.height());
        gl.glBindTexture(GL_TEXTURE_2D, m_texture);
        gl.glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, image.width(), image.height(), 0, GL_RGBA,
                        GL_UNSIGNED_BYTE, image.constBits());
        m_blitter.bind();
        m_blitter.blit(m_texture, QMatrix4x4(), QOpenGLTextureBlitter::OriginTopLeft);
        m_blitter.release();
        m_context.swapBuffers(&m_window);
    }

private:
    QWindow &m_window;
    QOpenGLContext m_context;
    QOpenGLTextureBlitter m_blitter;
    GLuint m_texture = 0;
    bool m_ready = false;
};

} // namespace

bool ThreadedWindow::isSupported()
{
    static const bool supported = (QGuiApplication::platformName() == u"xcb" || isWayland()) &&
                                  QOpenGLContext::supportsThreadedOpenGL();
    return supported;
}

ThreadedWindow::ThreadedWindow()
{
    setSurfaceType(OpenGLSurface);
    // The mouse goes to the widget beneath, which then needs no second way to hear it.
    setFlags(Qt::WindowTransparentForInput | Qt::WindowDoesNotAcceptFocus);
    if (isWayland()) // ignores that flag here, and takes a mask to mean where input goes
        setMask(QRegion(-1, -1, 1, 1));
    QSurfaceFormat plain;
    plain.setSwapInterval(0); // we keep our own pace, and must never wait for a hidden window
    setFormat(plain);
}

ThreadedWindow::~ThreadedWindow()
{
    stopThread();
}

void ThreadedWindow::setPicture(Picture picture, Canvas canvas)
{
    changeRequest([&](DrawRequest &request) {
        request.picture = std::move(picture);
        request.canvas = std::move(canvas);
    });
}

bool ThreadedWindow::event(QEvent *event)
{
    if (event->type() == QEvent::Expose || event->type() == QEvent::Resize) {
        if (isExposed() != m_exposed) {
            // Wayland takes a hidden window's surface away.
            const std::scoped_lock lock(m_presenting);
            m_exposed = isExposed();
        }
        changeRequest([this](DrawRequest &request) {
            request.size = size();
            request.pixelRatio = devicePixelRatio();
            request.visible = isExposed();
            request.stop = false;
        });
        if (isExposed() && !m_thread) {
            m_thread.reset(QThread::create(&ThreadedWindow::drawUntilStopped, this));
            m_thread->setObjectName("live panel");
            m_thread->start();
        }
    } else if (event->type() == QEvent::PlatformSurface &&
               static_cast<QPlatformSurfaceEvent *>(event)->surfaceEventType() ==
                   QPlatformSurfaceEvent::SurfaceAboutToBeDestroyed) {
        stopThread();
    }
    return QWindow::event(event);
}

void ThreadedWindow::changeRequest(const std::function<void(DrawRequest &)> &change)
{
    const std::scoped_lock lock(m_mutex);
    change(m_request);
    m_request.fresh = true;
    m_requestChanged.notify_one();
}

void ThreadedWindow::stopThread()
{
    changeRequest([](DrawRequest &request) { request.stop = true; });
    if (const auto thread = std::move(m_thread))
        thread->wait();
}

ThreadedWindow::DrawRequest ThreadedWindow::awaitRequest(TimePoint nextFrame)
{
    std::unique_lock lock(m_mutex);
    m_requestChanged.wait_until(lock, nextFrame, [this] { return m_request.fresh; });
    m_requestChanged.wait(lock, [this] {
        return m_request.stop || (m_request.visible && !m_request.size.isEmpty());
    });
    DrawRequest request = m_request;
    m_request.fresh = false;
    return request;
}

void ThreadedWindow::drawUntilStopped()
{
    Presenter presenter(*this);
    if (!presenter.isReady()) {
        emit failed();
        return;
    }
    QImage image;
    std::uint64_t seen = 0;
    for (TimePoint nextFrame;;) {
        DrawRequest request = awaitRequest(nextFrame);
        nextFrame = Clock::now() + frameInterval;
        if (request.stop)
            return;
        if (!request.picture.hasChanged(seen) && !request.fresh)
            continue;

        if (const QSize pixels = request.size * request.pixelRatio; image.size() != pixels)
            image = QImage(pixels, QImage::Format_RGB32);
        image.setDevicePixelRatio(request.pixelRatio);
        request.canvas.area = QRectF({}, request.size);
        QPainter painter(&image);
        request.picture.draw(painter, request.canvas);
        painter.end();
        if (const std::scoped_lock lock(m_presenting); m_exposed) {
            presenter.show(image);
            emit frameShown();
        }
    }
}

} // namespace loopscope
