// The left panel, and the views of what its tasks give.

#include "tests/support/window_test.h"

#include <QApplication>
#include <QClipboard>

using namespace loopscope;

class TaskPanelTest : public WindowTest {
    Q_OBJECT

private slots:
    void keysInTheStoryListNeedNoCurrentStory()
    {
        choose("newsSource", "url");
        find<QLineEdit>("newsUrl").setText(server().serve(
            {.body = json("{'results':[{'title':'Only','url':'https://example.org/1'}]}")}));
        click("news");
        auto &stories = find<QAbstractItemView>("stories");
        AWAIT(stories.isVisible());
        stories.setFocus();
        stories.setCurrentIndex({});
        QApplication::clipboard()->setText("untouched");
        for (const char *keys : {"Ctrl+C", "Return", "Space", "Ctrl+A", "Ctrl+C"})
            press(QKeySequence(keys));
        QCOMPARE(QApplication::clipboard()->text(), "untouched");

        stories.setCurrentIndex(stories.model()->index(0, 0));
        press(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "Only");
    }
};

QTEST_MAIN(TaskPanelTest)
#include "tst_task_panel.moc"
