#pragma once

#include <QFont>
#include <QSyntaxHighlighter>

namespace loopscope {

/// Colours JavaScript for the program's palette. Call `rehighlight()` when that changes.
class Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString &text) override;
};

/// It names a family and no size, so that a widget with it still grows with the window's text.
QFont codeFont();

} // namespace loopscope
