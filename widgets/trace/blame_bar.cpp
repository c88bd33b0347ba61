#include "blame_bar.h"

#include "loop/vocabulary/wording.h"
#include "widgets/style/controls.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace loopscope {

BlameBar::BlameBar()
    : m_sentence(makeParagraph()), m_rerun(makeButton(tr("Run again on a worker"), "rerun")),
      m_pause(makeButton(tr("Resume"), "pause")), m_step(makeButton(tr("Step"), "step"))
{
    m_sentence->setObjectName("blame");
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.12);
    m_sentence->setFont(large);
    setFixedHeight(2 * QFontMetrics(large).lineSpacing() +
                   4); // so that nothing jumps as it changes

    m_rerun->setProperty("primary", true);
    m_pause->setMinimumWidth(m_pause->sizeHint().width());
    m_pause->setToolTip(tr("Hold the loop's callbacks back; workers and the clock go on"));
    m_step->setToolTip(tr("Let the paused loop run one callback"));
    connect(m_rerun, &QPushButton::clicked, this, [this] { emit rerunRequested(m_culprit); });
    connect(m_pause, &QPushButton::clicked, this, &BlameBar::pauseToggled);
    connect(m_step, &QPushButton::clicked, this, &BlameBar::stepRequested);

    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 0, 0, 0);
    layout->addWidget(m_sentence, 1);
    layout->addWidget(m_rerun);
    layout->addWidget(m_pause);
    layout->addWidget(m_step);
    setPaused(false);
}

void BlameBar::setBlame(const Blame &blame, const QString &hint, bool ownLoop)
{
    m_sentence->setText(blame.kind == Blame::Kind::Nothing ? hint : Wording::blame(blame));
    m_culprit = blame.movable.value_or(Span::noJob);
    m_rerun->setVisible(ownLoop && blame.movable);
    m_pause->setVisible(ownLoop);
    m_step->setVisible(ownLoop);
}

void BlameBar::setPaused(bool paused)
{
    m_pause->setText(paused ? tr("Resume") : tr("Pause"));
    m_step->setEnabled(paused);
}

} // namespace loopscope
