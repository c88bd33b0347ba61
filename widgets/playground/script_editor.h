#pragma once

#include <QPlainTextEdit>

namespace loopscope {

class Highlighter;

/// An editor for JavaScript, with line numbers, colours, indenting and one marked line. Long lines
/// wrap, so that no size of text is ever clipped.
class ScriptEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    enum class Mark : std::uint8_t { Current, Error };

    ScriptEditor();

    /// Why the editor cannot take that text. Empty if it can.
    static QString objectionTo(const QString &text);

    /// Unlike `toPlainText()`, it keeps no-break spaces.
    QString source() const;
    /// Lines count from 1, and 0 marks none. The caret stays where it is.
    void markLine(int line, Mark mark = Mark::Current);
    int markedLine() const;

signals:
    void pasteRefused(const QString &reason);

protected:
    bool event(QEvent *event) override;
    bool eventFilter(QObject *watched, QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void insertFromMimeData(const QMimeData *pasted) override;

private:
    QColor markColor() const;
    void showMark();
    void scrollTo(const QTextBlock &block);
    void placeGutter();
    void paintGutter();
    void breakLine();
    void shiftLines(bool right);
    QString textBeforeCaret() const;

    QWidget *m_gutter;
    Highlighter *m_highlighter;
    QTextCursor m_marked; // moves with the text
    Mark m_mark = Mark::Current;
};

} // namespace loopscope
