#include "file_dialog.h"

#include <QFileDialog>

namespace loopscope {

void askForPath(QWidget *parent, const PathQuestion &question,
                std::function<void(const QString &)> onChosen)
{
    auto *dialog = new QFileDialog(parent, question.title, question.start, question.filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (question.kind == PathQuestion::Kind::Save) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(QFileInfo(question.start).suffix()); // or the filter would hide it
        QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                         [dialog](const QString &filter) {
                             if (filter.contains(u"*.")) // "Name (*.suffix)"
                                 dialog->setDefaultSuffix(filter.section("*.", 1).chopped(1));
                         });
    } else {
        dialog->setFileMode(question.kind == PathQuestion::Kind::Folder
                                ? QFileDialog::Directory
                                : QFileDialog::ExistingFile);
    }
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(onChosen));
    dialog->open();
}

} // namespace loopscope
