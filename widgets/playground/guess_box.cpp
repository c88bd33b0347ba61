#include "guess_box.h"

#include "widgets/style/colors.h"
#include "widgets/style/controls.h"

#include <QAbstractButton>
#include <QApplication>
#include <QButtonGroup>
#include <QPainter>
#include <QVBoxLayout>

namespace loopscope {

namespace {

/// Unlike a radio button, it wraps its words.
class ChoiceCard : public QAbstractButton {
public:
    ChoiceCard(int number, QString words) : m_number(number), m_words(std::move(words))
    {
        named(this, QStringLiteral("choice%1").arg(number), m_words);
        setCheckable(true);
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
        QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred, QSizePolicy::RadioButton);
        policy.setHeightForWidth(true);
        setSizePolicy(policy);
    }

    int heightForWidth(int width) const override
    {
        const QRect room = wordsIn({0, 0, width, QWIDGETSIZE_MAX});
        return fontMetrics().boundingRect(room, Qt::TextWordWrap, m_words).height() + em();
    }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        const Colors colors = Colors::of(QApplication::palette());
        const QColor border = Colors::mix(colors.surface, colors.text, 0.25F);
        const float tint = isChecked() ? 0.14F : underMouse() ? 0.05F : 0;
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(
            QPen(isChecked() || hasFocus() ? colors.worker : border, isChecked() ? 2 : 1));
        painter.setBrush(Colors::mix(colors.surface, colors.worker, tint));
        painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 8, 8);

        const QRectF badge(0.5 * em(), (height() - 1.2 * em()) / 2, 1.2 * em(), 1.2 * em());
        painter.setPen(Qt::NoPen);
        painter.setBrush(isChecked() ? colors.worker : colors.line);
        painter.drawEllipse(badge);
        painter.setPen(isChecked() ? colors.onColor : colors.text);
        painter.drawText(badge, Qt::AlignCenter, isChecked() ? "✓" : QString::number(m_number));
        painter.setPen(colors.text);
        painter.drawText(wordsIn(rect()), Qt::AlignVCenter | Qt::TextWordWrap, m_words);
    }

private:
    int em() const { return fontMetrics().height(); }
    QRect wordsIn(const QRect &card) const { return card.adjusted(11 * em() / 5, 0, -em() / 2, 0); }

    int m_number;
    QString m_words; // not its text, in which "&" would make a shortcut
};

} // namespace

GuessBox::GuessBox() : m_cards(new QButtonGroup(this))
{
    setObjectName("guesses");
    (new QVBoxLayout(this))->setContentsMargins({});
    connect(m_cards, &QButtonGroup::idToggled, this, &GuessBox::changed);
}

void GuessBox::setChoices(const QStringList &choices)
{
    qDeleteAll(m_cards->buttons());
    for (int index = 0; index < choices.size(); ++index) {
        auto *card = new ChoiceCard(index + 1, choices[index]);
        layout()->addWidget(card);
        m_cards->addButton(card, index);
    }
}

void GuessBox::setCardFont(const QFont &font)
{
    for (QAbstractButton *card : m_cards->buttons())
        card->setFont(font);
}

void GuessBox::choose(int choice)
{
    if (QAbstractButton *card = m_cards->button(choice))
        card->setChecked(true);
}

int GuessBox::choice() const
{
    return m_cards->checkedId();
}

} // namespace loopscope
