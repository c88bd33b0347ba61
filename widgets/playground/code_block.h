#pragma once

#include <QTextDocument>
#include <QWidget>

namespace loopscope {

class Highlighter;

/// A few lines in the code font, all in view: it wraps them, and is as tall as that takes.
class CodeBlock : public QWidget {
    Q_OBJECT

public:
    enum class Content : std::uint8_t { JavaScript, Text };

    CodeBlock(const QString &name, Content content);

    void setText(const QString &text, const QList<int> &lineNumbers = {});
    QString text() const { return m_document.toPlainText(); }
    int heightForWidth(int width) const override;

protected:
    void changeEvent(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    void layOut();

    mutable QTextDocument m_document;
    Highlighter *m_highlighter = nullptr;
    QList<int> m_lineNumbers;
};

} // namespace loopscope
