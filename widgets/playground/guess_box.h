#pragma once

#include <QWidget>

class QButtonGroup;

namespace loopscope {

/// The answers that a lesson offers, as numbered cards of which one can be chosen.
class GuessBox : public QWidget {
    Q_OBJECT

public:
    GuessBox();

    void setChoices(const QStringList &choices);
    void setCardFont(const QFont &font);
    /// One that is not offered changes nothing.
    void choose(int choice);
    /// -1 for none.
    int choice() const;

signals:
    void changed();

private:
    QButtonGroup *m_cards;
};

} // namespace loopscope
